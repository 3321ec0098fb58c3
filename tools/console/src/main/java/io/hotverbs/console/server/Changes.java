package io.hotverbs.console.server;

import io.hotverbs.core.monitor.Staging;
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
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The swaps, pins and firmware that have changed while a stage's commands ran, as the history and the devices show them. */
final class Changes {
    private static final Set<Cause> FORWARD = EnumSet.of(Cause.REQUEST, Cause.PIN, Cause.FIRMWARE, Cause.ARRIVAL);

    private final DeviceAdmin admin;
    private final Staging staging;
    private final Consumer<String> say;
    private final List<DeviceInfo> before;
    private final Optional<SwapRecord> lastBefore;
    private volatile List<DeviceInfo> after = List.of();
    private volatile List<SwapRecord> whileRunning = List.of();

    Changes(DeviceAdmin admin, Staging staging, Consumer<String> say) {
        this.admin = admin;
        this.staging = staging;
        this.say = say;
        lastBefore = admin.history().reversed().stream().findFirst();
        before = admin.devices();
    }

    /** What others swap from now on is not this stage's. */
    void onCommandsEnded() {
        staging.awaitSwaps();
        whileRunning = records();
        after = admin.devices();
    }

    private List<SwapRecord> records() {
        List<SwapRecord> history = admin.history();
        return history.subList(lastBefore.map(history::lastIndexOf).orElse(-1) + 1, history.size());
    }

    /** A jar that the commands have found goes on to further devices by itself. */
    private boolean isOwnMove(SwapRecord swap) {
        return swap.failure() == null
                && FORWARD.contains(swap.cause())
                && whileRunning.stream()
                        .anyMatch(own -> own.equals(swap)
                                || (isArrival(own)
                                        && isArrival(swap)
                                        && own.to().equals(swap.to())));
    }

    private static boolean isArrival(SwapRecord swap) {
        return swap.cause() == Cause.ARRIVAL;
    }

    /** Returns what has happened to a device from this stage's first swap of it. */
    private List<SwapRecord> recordsOf(DeviceInfo device) {
        return records().stream()
                .filter(swap -> swap.device().equals(device.name()))
                .dropWhile(swap -> !isOwnMove(swap))
                .toList();
    }

    private List<SwapRecord> movesOf(DeviceInfo device) {
        return recordsOf(device).stream().filter(this::isOwnMove).toList();
    }

    private List<SwapRecord> lastMoves() {
        return before.stream()
                .flatMap(device -> movesOf(device).reversed().stream().limit(1))
                .toList();
    }

    /** Throws if one is not passed. */
    void awaitProbations() {
        Set<SwapRecord> awaited = new HashSet<>();
        while (!awaited.containsAll(lastMoves())) {
            for (SwapRecord move : lastMoves()) {
                if (awaited.add(move)) {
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
            find(device, admin.devices())
                    .filter(now -> !records.isEmpty() && now.state() != DeviceState.ACTIVE)
                    .ifPresent(now -> {
                        throw CommandException.failure(now.name() + " has no provider: " + now.reason());
                    });
        }
    }

    private static Optional<DeviceInfo> find(DeviceInfo device, List<DeviceInfo> among) {
        return among.stream().filter(info -> info.name().equals(device.name())).findAny();
    }

    /** Gives each device back what it had. It throws in the end if that has failed for one. */
    void undo() {
        List<String> failures = new ArrayList<>();
        for (DeviceInfo device : before) {
            try {
                find(device, after).ifPresent(changed -> undo(device, changed));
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
        if (!moves.isEmpty() && device.provider() != null) {
            quarantineNewcomers(device, moves);
            if (!device.firmware().equals(changed.firmware())) {
                admin.flash(name, device.firmware(), SwapMode.FOR_REAL);
            }
            goBack(device, moves);
        }
        if (isRepinned && device.pinnedTo() != null) {
            admin.pin(name, device.pinnedTo());
        }
    }

    /** The provider that other firmware has needed is not to blame. */
    private void quarantineNewcomers(DeviceInfo device, List<SwapRecord> moves) {
        List<String> own = List.of(providerOf(device).split("\\+", -1));
        moves.stream()
                .filter(move -> move.cause() != Cause.FIRMWARE)
                .flatMap(move -> Stream.of(move.to().split("\\+", -1)))
                .filter(part -> !own.contains(part))
                .forEach(part -> staging.quarantine(part, "its rollout was undone on " + device.name()));
    }

    /** A rollback starts no probation, but goes only one step back. */
    private void goBack(DeviceInfo device, List<SwapRecord> moves) {
        String wanted = providerOf(device);
        String present = find(device, admin.devices()).map(Changes::providerOf).orElse(wanted);
        boolean isOneStep = recordsOf(device).equals(List.of(moves.getFirst()))
                && moves.getFirst().cause() != Cause.FIRMWARE;
        if (!present.equals(wanted)) {
            var _ = isOneStep ? admin.rollBack(device.name()) : admin.swap(device.name(), wanted);
        }
        say.accept(device.name() + " is back on "
                + find(device, admin.devices()).map(Changes::providerOf).orElse(wanted));
    }

    private static String providerOf(DeviceInfo device) {
        return device.provider() + ":" + device.providerVersion()
                + (device.extension() == null ? "" : "+" + device.extension());
    }
}
