package io.hotverbs.hardware.ffi;

import io.hotverbs.verbs.Errno;
import java.util.Map;

/** Linux's error numbers. */
public final class Errnos {
    public static final Constant EINTR = new Constant("EINTR", 4);
    public static final Constant EIO = new Constant("EIO", 5);
    public static final Constant EAGAIN = new Constant("EAGAIN", 11);
    public static final Constant ENOMEM = new Constant("ENOMEM", 12);
    public static final Constant ETIMEDOUT = new Constant("ETIMEDOUT", 110);

    /** ENODEV is not passed on as such, since a card that is there gives it too, for an address that it does not have. */
    static final Map<Constant, Errno> KINDS = Map.ofEntries(
            kind(1, Errno.EPERM),
            kind(2, Errno.ENOENT),
            kind(12, Errno.ENOMEM),
            kind(13, Errno.EACCES),
            kind(14, Errno.EFAULT),
            kind(16, Errno.EBUSY),
            kind(17, Errno.EEXIST),
            kind(22, Errno.EINVAL),
            kind(61, Errno.ENODATA),
            kind(95, Errno.EOPNOTSUPP),
            kind(98, Errno.EADDRINUSE),
            kind(99, Errno.EADDRNOTAVAIL),
            kind(110, Errno.ETIMEDOUT),
            kind(113, Errno.EHOSTUNREACH),
            Map.entry(new Constant("ENODEV", 19), Errno.EADDRNOTAVAIL),
            Map.entry(new Constant("ENOSYS", 38), Errno.EOPNOTSUPP),
            Map.entry(new Constant("EPROTONOSUPPORT", 93), Errno.EOPNOTSUPP),
            Map.entry(new Constant("ENETUNREACH", 101), Errno.EHOSTUNREACH));

    private static final int LONGEST_MESSAGE = 256;

    private Errnos() {}

    private static Map.Entry<Constant, Errno> kind(int number, Errno kind) {
        return Map.entry(new Constant(kind.name(), number), kind);
    }

    static Errno kindOf(int errno) {
        return KINDS.entrySet().stream()
                .filter(kind -> kind.getKey().value() == errno)
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Errno.EIO);
    }

    public static String describe(int errno) {
        return Field.at(Library.c().function("strerror").call(errno).value(), LONGEST_MESSAGE)
                .getString(0);
    }
}
