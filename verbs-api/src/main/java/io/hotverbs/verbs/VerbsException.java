package io.hotverbs.verbs;

import org.jspecify.annotations.Nullable;

/** A verb was refused. The message is one line that names the cause, with the value and the limit where there is one. */
public final class VerbsException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Errno errno;
    private final String reason;

    /** Creates a refusal. */
    public VerbsException(Errno errno, String reason) {
        this(errno, reason, null);
    }

    /** Creates a refusal that another failure caused. */
    public VerbsException(Errno errno, String reason, @Nullable Throwable cause) {
        super(reason + " (" + errno + ")", cause);
        this.errno = errno;
        this.reason = reason;
    }

    /** Returns the kind of refusal. */
    public Errno errno() {
        return errno;
    }

    /** Returns the message without the errno at its end. */
    public String reason() {
        return reason;
    }
}
