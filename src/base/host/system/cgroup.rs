//! The memory limit that Linux's control groups put on this process, as under Docker, systemd and Slurm.

use std::path::Path;

/// The least limit of the process's group and those above it, in either version. `read` gives a file's text.
pub(super) fn limit(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let groups = read("/proc/self/cgroup".as_ref())?;
    let mounts = read("/proc/self/mountinfo".as_ref())?;
    let mut limits = Vec::new();
    for mount in mounts.lines().filter_map(Mount::parse) {
        let Some(group) = groups.lines().find_map(|line| mount.version.group(line)) else {
            continue;
        };
        // A container may see only its own part of the tree, under a name that is not its group's.
        let below = Path::new(group)
            .strip_prefix(mount.root)
            .unwrap_or("".as_ref());
        let files = below
            .ancestors()
            .map(|folder| mount.point.join(folder).join(mount.version.file()));
        limits.extend(files.filter_map(|file| read(&file)?.trim().parse::<u64>().ok()));
    }
    limits.into_iter().min()
}

#[derive(Clone, Copy)]
enum Version {
    One,
    Two,
}

impl Version {
    fn file(self) -> &'static str {
        match self {
            Self::One => "memory.limit_in_bytes",
            Self::Two => "memory.max",
        }
    }

    /// The group in a line `ID:CONTROLLERS:GROUP`, if that governs memory in this version.
    fn group(self, line: &str) -> Option<&str> {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let governs = match self {
            Self::One => names_memory(controllers),
            Self::Two => controllers.is_empty(),
        };
        governs.then_some(group)
    }
}

fn names_memory(controllers: &str) -> bool {
    controllers
        .split(',')
        .any(|controller| controller == "memory")
}

/// The group `root` and those below it, seen as the folder `point`.
struct Mount<'m> {
    version: Version,
    root: &'m str,
    point: &'m Path,
}

impl<'m> Mount<'m> {
    /// Reads `ID PARENT DEVICE ROOT POINT ... - TYPE SOURCE OPTIONS`.
    fn parse(line: &'m str) -> Option<Self> {
        let (place, system) = line.split_once(" - ")?;
        let version = match system.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => Version::Two,
            ["cgroup", _, options] if names_memory(options) => Version::One,
            _ => return None,
        };
        let mut fields = place.split(' ').skip(3);
        Some(Self {
            version,
            root: fields.next()?,
            point: fields.next()?.as_ref(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_among(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let listings = [
            ("/proc/self/cgroup", groups),
            ("/proc/self/mountinfo", mounts),
        ];
        limit(|path| {
            listings
                .iter()
                .chain(files)
                .find(|(name, _)| path == Path::new(name))
                .map(|(_, text)| text.to_string())
        })
    }

    #[test]
    fn a_nested_group_of_version_2_has_the_least_limit_above_it() {
        let mounts = "30 23 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw";
        let files = [
            ("/cg/job/step/memory.max", "max\n"),
            ("/cg/job/memory.max", "500\n"),
            ("/cg/memory.max", "900\n"),
        ];
        assert_eq!(limit_among("0::/job/step\n", mounts, &files), Some(500));
        assert_eq!(limit_among("0::/\n", mounts, &files), Some(900));
        assert_eq!(limit_among("0::/job/step\n", mounts, &files[..1]), None);
    }

    #[test]
    fn version_1_is_read_on_the_host_and_in_a_container() {
        let groups = "5:cpu:/other\n4:memory:/docker/ab\n0::/\n";
        let host = "35 25 0:30 / /cg/memory rw - cgroup cgroup rw,memory";
        assert_eq!(
            limit_among(
                groups,
                host,
                &[("/cg/memory/docker/ab/memory.limit_in_bytes", "700\n")]
            ),
            Some(700)
        );
        let inside = "35 25 0:30 /docker/ab /cg/memory ro - cgroup cgroup rw,memory";
        assert_eq!(
            limit_among(
                groups,
                inside,
                &[("/cg/memory/memory.limit_in_bytes", "700\n")]
            ),
            Some(700)
        );
    }
}
