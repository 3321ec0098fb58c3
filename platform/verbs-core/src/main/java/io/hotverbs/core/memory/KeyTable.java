package io.hotverbs.core.memory;

import static io.hotverbs.verbs.Access.LOCAL_WRITE;
import static io.hotverbs.verbs.Access.REMOTE_ATOMIC;
import static io.hotverbs.verbs.Access.REMOTE_READ;
import static io.hotverbs.verbs.Access.REMOTE_WRITE;

import io.hotverbs.core.driver.Limits;
import io.hotverbs.verbs.Access;
import io.hotverbs.verbs.CompletionStatus;
import io.hotverbs.verbs.Limit;
import io.hotverbs.verbs.spi.Host;
import io.hotverbs.verbs.spi.Mapping;
import io.hotverbs.verbs.spi.Opcode;
import io.hotverbs.verbs.spi.WorkRequest;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The keys of regions and windows. They live here rather than in the driver, so they stay valid through a swap. Keys are added
 * while traffic flows. A plain region's key changes only under all gates, so shards read it without a lock. Those of windows and fast
 * regions are changed by requests, so a shard holds a lock while it uses them.
 */
public final class KeyTable {

    private static final int WINDOW_BIT = Integer.MIN_VALUE;
    private static final int REMOTE_CHANGES = REMOTE_WRITE.bit() | REMOTE_ATOMIC.bit();
    public static final int REMOTE_RIGHTS = REMOTE_CHANGES | REMOTE_READ.bit();

    private final Numbering<Key> regions;
    private final Numbering<Key> windows;

    private final RandomGenerator random;

    public KeyTable(RandomGenerator random) {
        this.regions = new Numbering<>(Limit.MEMORY_REGIONS, random);
        this.windows = new Numbering<>(Limit.MEMORY_WINDOWS, random);
        this.random = random;
    }

    /** Adds a key that allows nothing yet. */
    public Key add(Limits limits, Key.Kind kind, int domain) {
        return add(limits, kind, domain, _ -> {});
    }

    public Key addRegion(Limits limits, int domain, Mapping memory, int rights) {
        return add(limits, Key.Kind.REGION, domain, key -> key.map(memory, rights));
    }

    private Key add(Limits limits, Key.Kind kind, int domain, Consumer<Key> beforePublishing) {
        int lowByte = random.nextInt(1 << Key.NUMBER_SHIFT);
        int rest = lowByte | (kind == Key.Kind.WINDOW_1 || kind == Key.Kind.WINDOW_2 ? WINDOW_BIT : 0);
        return numberingOf(rest).add(limits, number -> {
            var key = new Key(kind, (number << Key.NUMBER_SHIFT) | rest, domain);
            beforePublishing.accept(key);
            return key;
        });
    }

    public void remove(Key key) {
        key.revoke();
        numberingOf(key.value).remove(numberOf(key.value));
    }

    /** Returns the memory that a key gives access to, as {@link Host#translate} describes it. */
    static @Nullable Mapping check(Key key, int value, int queuePair, long address, long length, int access) {
        boolean serves = !key.isWindow() || ((access & REMOTE_RIGHTS) != 0 && servesPeerOf(key, queuePair));
        return serves && key.value == value && key.allows(address, length, access) ? key.mapping : null;
    }

    /** Implements {@link Host#invalidate}. */
    public boolean invalidateForPeer(int value, int domain, int queuePair) {
        Key key = find(value, domain);
        return key != null && key.mapping != null && servesPeerOf(key, queuePair) && invalidate(key);
    }

    /** Implements {@link Host#changeKey}. */
    public CompletionStatus change(WorkRequest request, int domain, int queuePair) {
        if (request.opcode == Opcode.BIND_WINDOW) {
            return bind(request, domain, queuePair) ? CompletionStatus.SUCCESS : CompletionStatus.MW_BIND_ERR;
        }
        boolean done = request.opcode == Opcode.FAST_REGISTER
                ? register(request, domain)
                : invalidate(find(request.immediate, domain));
        return done ? CompletionStatus.SUCCESS : CompletionStatus.LOC_PROT_ERR;
    }

    private static boolean servesPeerOf(Key key, int queuePair) {
        return key.queuePair == 0 || key.queuePair == queuePair;
    }

    private static boolean invalidate(@Nullable Key key) {
        if (key == null || key.windows > 0 || (key.kind != Key.Kind.FAST_REGION && key.kind != Key.Kind.WINDOW_2)) {
            return false;
        }
        key.revoke();
        return true;
    }

    private boolean register(WorkRequest request, int domain) {
        Key key = findByNumber(request.immediate, domain);
        if (key == null || key.kind != Key.Kind.FAST_REGION) {
            return false;
        }
        Key.Staged staged = key.staged.remove(request.immediate);
        if (staged == null || staged.ticket() != request.remoteAddress || key.mapping != null) {
            return false;
        }
        key.value = request.immediate;
        key.map(staged.mapping(), request.access);
        return true;
    }

    private boolean bind(WorkRequest request, int domain, int queuePair) {
        Key window = findByNumber(request.immediate, domain);
        if (window == null || !window.isWindow()) {
            return false;
        }
        boolean revokes = request.windowLength == 0;
        if (window.kind == Key.Kind.WINDOW_2 && (revokes || window.mapping != null)) {
            return false;
        }
        Key region = revokes ? null : find(request.remoteKey, domain);
        int needed = Access.WINDOW_BIND.bit() | ((request.access & REMOTE_CHANGES) == 0 ? 0 : LOCAL_WRITE.bit());
        if (!revokes && (region == null || !region.allows(request.remoteAddress, request.windowLength, needed))) {
            return false;
        }
        window.revoke();
        window.value = request.immediate;
        if (region != null) {
            window.bind(region, request.remoteAddress, request.windowLength, request.access);
            window.queuePair = window.kind == Key.Kind.WINDOW_2 ? queuePair : 0;
        }
        return true;
    }

    private @Nullable Key find(int value, int domain) {
        Key key = findByNumber(value, domain);
        return key != null && key.value == value ? key : null;
    }

    @Nullable
    Key findByNumber(int value, int domain) {
        Key key = numberingOf(value).get(numberOf(value));
        return key != null && key.domain == domain ? key : null;
    }

    private Numbering<Key> numberingOf(int value) {
        return (value & WINDOW_BIT) == 0 ? regions : windows;
    }

    private static int numberOf(int value) {
        return (value & ~WINDOW_BIT) >>> Key.NUMBER_SHIFT;
    }
}
