package io.hotverbs.hardware.port;

import io.hotverbs.verbs.Errno;
import io.hotverbs.verbs.VerbsException;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How much memory Linux lets this process pin. */
public final class LockedMemory {
    public static final String ADVICE =
            "raise it with ulimit -l, memlock in /etc/security/limits.conf, LimitMEMLOCK for a service, or --ulimit memlock for a container";

    private static final Pattern LIMIT = Pattern.compile("Max locked memory\\s+(\\d+)");

    private LockedMemory() {}

    /** Returns the limit in bytes, if there is one. */
    public static OptionalLong limit() {
        Matcher found = LIMIT.matcher(new Sysfs(Path.of("/proc/self")).read("limits"));
        return found.find() ? OptionalLong.of(Long.parseLong(found.group(1))) : OptionalLong.empty();
    }

    /** Runs a verb that pins memory, and says in a refusal what was asked for, and what the limit is if that may be the cause. */
    public static <T> T pinning(String asked, Supplier<T> verb) {
        try {
            return verb.get();
        } catch (VerbsException refusal) {
            OptionalLong limit = limit();
            String cause = refusal.errno() != Errno.ENOMEM && refusal.errno() != Errno.EPERM
                    ? ""
                    : limit.isEmpty()
                            ? "; locked memory is unlimited"
                            : "; the process may lock " + limit.getAsLong() + " bytes in all: " + ADVICE;
            throw new VerbsException(refusal.errno(), refusal.reason() + ", for " + asked + cause, refusal);
        }
    }
}
