package io.hotverbs.depot;

import io.hotverbs.core.jars.JarCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Whoever can write a provider's jar can run code in this process, so nobody but its user and root may, unless jars need a trusted signature. */
final class Ownership {
    private static final int GROUP_WRITES = 0020;
    private static final int ALL_WRITE = 0002;
    private static final int STICKY = 01000;
    private static final long USER = new com.sun.security.auth.module.UnixSystem().getUid();

    private Ownership() {}

    /** Checks a file or folder, and the folders above it, through which it could be replaced. */
    static void requireSafe(Path path, JarCheck check) throws IOException {
        Path real = path.toRealPath();
        if (check.needsSignature()) {
            return;
        }
        requireSafe(real, false);
        for (Path way : List.of(real, path.toAbsolutePath())) {
            for (Path above = way.getParent(); above != null; above = above.getParent()) {
                requireSafe(above, true);
            }
        }
    }

    private static void requireSafe(Path path, boolean isAbove) throws IOException {
        int mode = (int) Files.getAttribute(path, "unix:mode");
        int owner = (int) Files.getAttribute(path, "unix:uid");
        if (owner != 0 && Integer.toUnsignedLong(owner) != USER) {
            throw new IOException(
                    path + " belongs to another user, " + Files.getOwner(path).getName());
        }
        // In a sticky folder, such as /tmp, only its owner can replace an entry.
        if ((mode & (GROUP_WRITES | ALL_WRITE)) != 0 && !(isAbove && (mode & STICKY) != 0)) {
            throw new IOException(
                    "other users can write " + path + "; mend that with chmod go-w, or configure trusted certificates");
        }
    }
}
