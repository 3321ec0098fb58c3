package io.hotverbs.console.server;

import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.VerbsException;
import io.hotverbs.verbs.admin.DeviceAdmin;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.admin.SwapMode;
import io.hotverbs.verbs.admin.SwapRecord;
import io.hotverbs.verbs.admin.SwapRecord.Cause;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The swaps, pins and firmware that have changed since it was made, as the history and the devices show them. */
final class Changes {
    private static final Set<Cause> ASKED_FOR =
            EnumSet.of(Cause.REQUEST, Cause.PIN, Cause.FIRMWARE, Cause.ARRIVAL, Cause.ROLLBACK);

    private final DeviceAdmin admin;
    private final Consumer<String> say;
    private final List<DeviceInfo> before;
    private final Optional<SwapRecord> lastBefore;

    Changes(DeviceAdmin admin, Consumer<String> say) {
        this.admin = admin;
        this.say = say;
        lastBefore = admin.history().reversed().stream().findFirst();
        before = admin.devices();
    }

    /** Returns what has happened to a device from its first swap that somebody asked for. */
    private List<SwapRecord> recordsOf(DeviceInfo device) {
        List<SwapRecord> history = admin.history();
        return history.stream()
                .skip(lastBefore.map(history::lastIndexOf).orElse(-1) + 1L)
                .filter(swap -> swap.device().equals(device.name()))
                .dropWhile(swap -> !isMove(swap))
                .toList();
    }

    private static boolean isMove(SwapRecord swap) {
        return swap.failure() == null && ASKED_FOR.contains(swap.cause());
    }

    private List<SwapRecord> movesOf(DeviceInfo device) {
        return recordsOf(device).stream().filter(Changes::isMove).toList();
    }

    private List<SwapRecord> lastMoves() {
        return before.stream()
                .flatMap(device -> movesOf(device).reversed().stream().limit(1))
                .toList();
    }

    /** Throws if one is not passed. A jar that has arrived goes on to further devices meanwhile. */
    void awaitProbations() {
        Set<SwapRecord> awaited = new HashSet<>();
        while (!awaited.containsAll(lastMoves())) {
            for (SwapRecord move : lastMoves()) {
                if (awaited.add(move) && move.cause() != Cause.ROLLBACK) {
                    admin.probation(move.device())
                            .ifPresent(left -> say.accept(move.device() + ": " + move.to() + " is on probation for "
                                    + Math.ceilDiv(left.toMillis(), 1000) + " s"));
                    admin.awaitProbation(move.device());
                }
            }
        }
        check();
    }

    /** Throws if a provider has failed on a device that was swapped, or the device has none now. */
    void check() {
        for (DeviceInfo device : before) {
            List<SwapRecord> records = recordsOf(device);
            for (SwapRecord record : records) {
                if (record.cause() == Cause.FAULT) {
                    throw CommandException.failure(
                            record.to() + " has failed on " + device.name() + ": " + record.failure());
                }
            }
            now(device)
                    .filter(info -> !records.isEmpty() && info.state() != DeviceState.ACTIVE)
                    .ifPresent(info -> {
                        throw CommandException.failure(info.name() + " has no provider: " + info.reason());
                    });
        }
    }

    private Optional<DeviceInfo> now(DeviceInfo device) {
        return admin.devices().stream()
                .filter(info -> info.name().equals(device.name()))
                .findAny();
    }

    /** Gives each device back what it had. It throws in the end if that has failed for one. */
    void undo() {
        // A swap that an interrupted command has begun goes on. Taking away a pin that is not there waits for it, and
        // does no more.
        admin.devices().stream()
                .filter(device -> device.pinnedTo() == null)
                .findAny()
                .ifPresent(device -> admin.unpin(device.name()));
        List<String> failures = new ArrayList<>();
        for (DeviceInfo device : before) {
            try {
                now(device).ifPresent(changed -> undo(device, changed));
            } catch (VerbsException failure) {
                failures.add(failure.reason());
            }
        }
        if (!failures.isEmpty()) {
            throw CommandException.failure(String.join("; ", failures));
        }
    }

    private void undo(DeviceInfo device, DeviceInfo changed) {
        String name = device.name();
        List<SwapRecord> moves = movesOf(device);
        boolean isRepinned = !Objects.equals(device.pinnedTo(), changed.pinnedTo());
        if (isRepinned) {
            admin.unpin(name);
        }
        if (!moves.isEmpty() && !device.firmware().equals(changed.firmware())) {
            admin.flash(name, device.firmware(), SwapMode.FOR_REAL);
        }
        if (!moves.isEmpty() && device.provider() != null) {
            goBack(device, moves);
        }
        if (isRepinned && device.pinnedTo() != null) {
            admin.pin(name, device.pinnedTo());
        }
    }

    /** A rollback also puts the version that it leaves in quarantine, but cannot undo a rollback or a change of firmware. */
    private void goBack(DeviceInfo device, List<SwapRecord> moves) {
        String wanted = providerOf(device);
        BooleanSupplier isBack =
                () -> now(device).map(Changes::providerOf).orElse(wanted).equals(wanted);
        boolean canRollBack =
                moves.stream().noneMatch(move -> move.cause() == Cause.ROLLBACK || move.cause() == Cause.FIRMWARE);
        for (int left = moves.size(); canRollBack && left > 0 && !isBack.getAsBoolean(); left--) {
            admin.rollBack(device.name());
        }
        if (!isBack.getAsBoolean()) {
            admin.swap(device.name(), wanted);
        }
        say.accept(device.name() + " is back on " + wanted);
    }

    private static String providerOf(DeviceInfo device) {
        return device.provider() + ":" + device.providerVersion()
                + (device.extension() == null ? "" : "+" + device.extension());
    }
}
