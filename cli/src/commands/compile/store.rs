//! `.pyc` files on disk. Each appears whole or not at all, whatever else runs or fails.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::UNIX_EPOCH;

use pyast_compiler::pyc::Header;
use tempfile::Builder;

pub(super) fn timestamp(source: &Metadata) -> Header {
    let modified = match source.modified().unwrap_or(UNIX_EPOCH).duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_secs(),
        Err(before) => before.duration().as_secs().wrapping_neg(),
    };
    Header::Timestamp { modified: modified as u32, size: source.len() as u32 }
}

pub(super) fn has_header(path: &Path, header: Header) -> bool {
    let mut start = [0; 16];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == header.to_bytes()
}

/// Writes a file that those who can read `source` can read, and no others.
pub(super) fn write(path: &Path, content: &[u8], source: &Metadata) -> io::Result<()> {
    let (folder, mut builder) = (folder_of(path), Builder::new());
    builder.permissions(permissions(source));
    let mut file = builder.tempfile_in(folder).or_else(|_| {
        fs::create_dir_all(folder)?;
        builder.tempfile_in(folder)
    })?;
    file.as_file_mut().write_all(content)?;
    file.persist(path)?;
    Ok(())
}

pub(super) fn link(original: &Path, path: &Path) -> io::Result<()> {
    // With -b every level has the same name, and renaming a file to itself would leave both names.
    if original != path {
        Builder::new()
            .make_in(folder_of(path), |link| fs::hard_link(original, link))?
            .persist(path)?;
    }
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

#[cfg(unix)]
fn permissions(source: &Metadata) -> fs::Permissions {
    use std::os::unix::fs::PermissionsExt;

    fs::Permissions::from_mode((source.permissions().mode() | 0o200) & 0o666)
}

#[cfg(not(unix))]
fn permissions(source: &Metadata) -> fs::Permissions {
    let mut permissions = source.permissions();
    permissions.set_readonly(false);
    permissions
}
