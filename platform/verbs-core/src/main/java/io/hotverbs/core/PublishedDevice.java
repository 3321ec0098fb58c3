package io.hotverbs.core;

import io.hotverbs.core.device.ManagedDevice;
import io.hotverbs.core.driver.DeviceStatus;
import io.hotverbs.core.handle.DeviceHandle;
import io.hotverbs.core.handle.PairFailure;
import io.hotverbs.core.monitor.SwapTotals;
import io.hotverbs.core.swap.Addon;
import io.hotverbs.core.swap.Candidate;
import io.hotverbs.core.swap.ProviderManifest;
import io.hotverbs.verbs.Device;
import io.hotverbs.verbs.DeviceState;
import io.hotverbs.verbs.admin.DeviceInfo;
import io.hotverbs.verbs.spi.Card;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;

/** A card's device and its service, which is registered from its first provider until it is lost. */
final class PublishedDevice implements ServiceFactory<Device> {
    private static final SecureRandom RANDOM = new SecureRandom();

    final ManagedDevice device;
    final Lineage lineage = new Lineage();

    final AtomicReference<SwapTotals> swaps = new AtomicReference<>(SwapTotals.NONE);

    /** That of its present provider. */
    volatile Conduct conduct = new Conduct();

    /** Null unless its provider is on probation. */
    volatile @Nullable Probation probation;

    private CompletableFuture<Probation.End> lastProbationsEnd =
            CompletableFuture.completedFuture(Probation.End.PASSED);

    private final BundleContext context;
    private final AtomicBoolean published = new AtomicBoolean();
    private final AtomicReference<@Nullable ServiceRegistration<Device>> registration = new AtomicReference<>();

    /** Why the last search for a provider found none. */
    private volatile @Nullable String searchFailure;

    PublishedDevice(BundleContext context, Card card, Consumer<Runnable> later) {
        this.context = context;
        this.device = new ManagedDevice(card, System::nanoTime, RANDOM, () -> later.accept(this::onLost));
        device.onPairFailed(this::onPairFailed);
        device.startProgressThread();
    }

    String name() {
        return device.card().name();
    }

    /** Returns what drives the device, or did last. */
    @Nullable
    Candidate candidate() {
        return (Candidate) device.handover().writer();
    }

    boolean needsProvider() {
        DeviceState state = device.status().state();
        return (state == DeviceState.PARKED && !device.isRecovering()) || state == DeviceState.UNMATCHED;
    }

    /** Puts another provider than before on probation, unless the {@code time} is zero. */
    synchronized void onNewProvider(Candidate provider, Duration time, int pairsTakenOver) {
        endProbation(probation, Probation.End.LEFT);
        Probation begun = time.isZero() ? null : new Probation(provider, time, pairsTakenOver, conduct);
        conduct = new Conduct();
        probation = begun;
        if (begun != null) {
            lastProbationsEnd = begun.end;
        }
    }

    synchronized void endProbation(@Nullable Probation ended, Probation.End how) {
        if (ended != null && ended.end.complete(how)) {
            probation = null;
            notifyAll();
        }
    }

    /** The operator has chosen anew, so how an earlier probation ended is of no more interest. */
    synchronized void forgetEndedProbation() {
        if (probation == null) {
            lastProbationsEnd = CompletableFuture.completedFuture(Probation.End.PASSED);
        }
    }

    /** Waits for the end of the last probation, and until that has been told to all. */
    synchronized Probation.End awaitProbation() throws InterruptedException {
        CompletableFuture<Probation.End> awaited = lastProbationsEnd;
        while (!awaited.isDone()) {
            wait();
        }
        return awaited.join();
    }

    synchronized CompletableFuture<Probation.End> lastProbationsEnd() {
        return lastProbationsEnd;
    }

    private void onPairFailed(PairFailure failure) {
        conduct.onPairFailed();
        Probation current = probation;
        if (current != null) {
            current.onPairFailed(failure);
        }
    }

    private void onLost() {
        endProbation(probation, Probation.End.LEFT);
        unregister();
    }

    void onSearchFailed(String reason) {
        searchFailure = reason;
    }

    /** No lock is held here, since consumers are activated from within the registration. */
    void onProviderFound() {
        searchFailure = null;
        if (published.compareAndSet(false, true)) {
            Map<String, String> properties = Map.of(
                    Device.NAME, name(), Device.MODEL, device.card().identity().model());
            registration.set(context.registerService(Device.class, this, FrameworkUtil.asDictionary(properties)));
            if (device.status().state() == DeviceState.LOST) {
                unregister();
            }
        }
    }

    void remove(String reason) {
        // Taken first, or the loss would have another thread unregister it, perhaps only after this has returned.
        ServiceRegistration<Device> registered = registration.getAndSet(null);
        endProbation(probation, Probation.End.CARD_REMOVED);
        device.shutDown(reason);
        if (registered != null) {
            registered.unregister();
        }
    }

    private void unregister() {
        ServiceRegistration<Device> registered = registration.getAndSet(null);
        if (registered != null) {
            registered.unregister();
        }
    }

    DeviceInfo info(@Nullable String pin) {
        Card card = device.card();
        DeviceStatus status = device.status();
        ProviderManifest provider = status.source() instanceof Candidate candidate ? candidate.manifest() : null;
        Addon extension = status.source() instanceof Candidate candidate ? candidate.extension() : null;
        String failure = searchFailure;
        return new DeviceInfo(
                name(),
                card.identity().model(),
                card.identity().firmware(),
                card.link().kind(),
                card.link().address(),
                status.state(),
                provider == null ? null : provider.name(),
                provider == null ? null : provider.version().toString(),
                extension == null ? null : extension.id(),
                pin,
                status.reason() == null || failure == null ? status.reason() : status.reason() + "; " + failure);
    }

    @Override
    public Device getService(Bundle consumer, ServiceRegistration<Device> unused) {
        return device.newHandle();
    }

    @Override
    public void ungetService(Bundle consumer, ServiceRegistration<Device> unused, Device view) {
        ((DeviceHandle) view).release();
    }
}
