package io.hotverbs.core.history;

import io.hotverbs.verbs.admin.QuarantineInfo;
import io.hotverbs.verbs.internal.PlainText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The versions that have failed or were rolled back from, by {@code NAME:VERSION}. It is thread-safe, and kept in a file. */
public final class Quarantine {
    private static final Logger LOG = LoggerFactory.getLogger(Quarantine.class);
    private static final String ROLLED_BACK = " was rolled back from it";

    /** Each value is a time, a space and the reason. */
    private final StoredProperties entries;

    public Quarantine(Path file) throws IOException {
        entries = new StoredProperties(file);
    }

    /** The first reason stands. */
    public synchronized void add(String id, String reason) {
        if (entries.get(id) == null) {
            entries.setRegardless(id, Instant.now() + " " + reason);
            LOG.warn("{} is in quarantine, because {}", id, PlainText.of(reason));
        }
    }

    /** The operator has taken a device from some versions back to others. Those are then good again, unless they have failed. */
    public synchronized void onRollback(String device, List<String> left, List<String> taken) {
        left.forEach(id -> add(id, device + ROLLED_BACK));
        taken.stream()
                .filter(id -> find(id).filter(entry -> entry.reason().endsWith(ROLLED_BACK))
                        .isPresent())
                .forEach(id -> entries.setRegardless(id, null));
    }

    public void lift(String id) {
        entries.set(id, null);
    }

    public Optional<QuarantineInfo> find(String id) {
        return Optional.ofNullable(entries.get(id)).map(value -> parse(id, value));
    }

    public List<QuarantineInfo> all() {
        return entries.names().stream()
                .sorted()
                .flatMap(id -> find(id).stream())
                .toList();
    }

    private static QuarantineInfo parse(String id, String value) {
        String[] parts = value.split(" ", 2);
        try {
            return new QuarantineInfo(id, Instant.parse(parts[0]), parts[parts.length - 1]);
        } catch (DateTimeException writtenByHand) {
            return new QuarantineInfo(id, Instant.EPOCH, value);
        }
    }
}
