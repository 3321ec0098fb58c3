package io.hotverbs.verbs;

import static io.hotverbs.verbs.Errno.ENOENT;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of attribute values ({@code ibv_qp_attr} and its mask).
 *
 * {@snippet :
 * pair.modify(QueuePairAttributes.moveTo(INIT).with(PORT, 1).with(PKEY_INDEX, 0).with(ACCESS_FLAGS, Set.of()));
 * }
 */
public final class QueuePairAttributes {
    /** No attribute at all. */
    public static final QueuePairAttributes NONE = new QueuePairAttributes(Map.of());

    private final Map<QueuePairAttribute<?>, Object> values;

    private QueuePairAttributes(Map<QueuePairAttribute<?>, Object> values) {
        this.values = Map.copyOf(values);
    }

    /** Returns a set that holds only the state to move to. */
    public static QueuePairAttributes moveTo(QueuePairState state) {
        return NONE.with(QueuePairAttribute.STATE, state);
    }

    /** Returns a copy in which {@code attribute} has {@code value}. */
    public <T> QueuePairAttributes with(QueuePairAttribute<T> attribute, T value) {
        return with(new QueuePairAttributes(Map.of(attribute, attribute.freeze(value))));
    }

    /** Returns a copy to which {@code newer} is added, replacing the values that both have. */
    public QueuePairAttributes with(QueuePairAttributes newer) {
        var merged = new HashMap<>(values);
        merged.putAll(newer.values);
        return new QueuePairAttributes(merged);
    }

    /** Returns a copy that lacks {@code attribute}. */
    public QueuePairAttributes without(QueuePairAttribute<?> attribute) {
        var rest = new HashMap<>(values);
        rest.remove(attribute);
        return new QueuePairAttributes(rest);
    }

    /** Returns the attributes that have a value. */
    public Set<QueuePairAttribute<?>> mask() {
        return values.keySet();
    }

    /** Returns the value of {@code attribute}, if it has one. */
    @SuppressWarnings("unchecked") // with() accepts only a T for it
    public <T> Optional<T> find(QueuePairAttribute<T> attribute) {
        return Optional.ofNullable((T) values.get(attribute));
    }

    /**
     * Returns the value of {@code attribute}.
     *
     * @throws VerbsException {@code ENOENT} if it has none
     */
    public <T> T get(QueuePairAttribute<T> attribute) {
        return find(attribute).orElseThrow(() -> new VerbsException(ENOENT, attribute + " has not been set"));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QueuePairAttributes that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.entrySet().stream().map(Object::toString).sorted().collect(Collectors.joining(", ", "{", "}"));
    }
}
