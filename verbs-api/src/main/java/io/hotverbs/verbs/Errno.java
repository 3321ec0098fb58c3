package io.hotverbs.verbs;

/** The kind of a refusal, under the name that libibverbs gives it. */
public enum Errno {
    /** The window and the region are in different protection domains, or the process may lock no memory. */
    EPERM,
    /** The slot of a table is unused. */
    ENODATA,
    /** The handle is closed, or what was named does not exist. */
    ENOENT,
    /** The caller was interrupted while it waited. Its interrupt flag is still set. */
    EINTR,
    /** A provider or the system failed. */
    EIO,
    /** A limit on objects or memory is used up. */
    ENOMEM,
    /** Something else still uses the object. */
    EBUSY,
    /** The name or address is taken. */
    EEXIST,
    /** The device is unknown or lost. */
    ENODEV,
    /** An argument is wrong, or the verb does not fit the object's state. */
    EINVAL,
    /** A completion queue was overrun. */
    EOVERFLOW,
    /** The provider lacks the feature. */
    EOPNOTSUPP,
    /** A deadline passed. */
    ETIMEDOUT,
    /** No card on this link has the address. */
    EHOSTUNREACH,
    /** The port is taken. */
    EADDRINUSE,
    /** This host does not have the address. */
    EADDRNOTAVAIL,
    /** Nobody listens on the port. */
    ECONNREFUSED,
    /** The peer rejected the connection. */
    ECONNABORTED,
    /** The user may not open the card or bind the port. */
    EACCES,
    /** The kernel cannot pin the memory: it is not mapped, or not writable. */
    EFAULT
}
