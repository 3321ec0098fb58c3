package io.hotverbs.conformance.rules;

import static java.util.Objects.requireNonNull;

import io.hotverbs.conformance.rig.NotChecked;
import io.hotverbs.conformance.rig.Rig;
import io.hotverbs.conformance.rig.Violation;
import io.hotverbs.verbs.Capability;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the rules in their topics. */
public final class Rulebook {
    private static final List<Class<?>> TOPICS = List.of(
            DeviceRules.class,
            CapabilityRules.class,
            DomainRules.class,
            RegionRules.class,
            WindowRules.class,
            CompletionQueueRules.class,
            ChannelRules.class,
            QueuePairRules.class,
            StateMachineRules.class,
            PostingRules.class,
            TransferRules.class,
            AtomicRules.class,
            FailureRules.class,
            RetryRules.class,
            SharedQueueRules.class,
            UnreliableRules.class,
            DatagramRules.class,
            EventRules.class,
            ConnectionRules.class);

    /** A rule and its check, which ends early with a {@link Violation} or with {@link NotChecked}. */
    public record Entry(int number, String title, Consumer<Rig> check) {}

    private Rulebook() {}

    /** Returns the rules by number. */
    public static List<Entry> entries() {
        return TOPICS.stream()
                .flatMap(topic -> Stream.of(topic.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(Rule.class))
                .map(Rulebook::entryOf)
                .sorted(Comparator.comparingInt(Entry::number))
                .toList();
    }

    /** Returns the line of a rule at which a failure happened, as a suffix for its message. */
    public static String placeOf(RuntimeException failure) {
        return Stream.of(failure.getStackTrace())
                .filter(frame -> TOPICS.stream().map(Class::getName).anyMatch(frame.getClassName()::equals))
                .findFirst()
                .map(frame -> " [" + frame.getFileName() + ":" + frame.getLineNumber() + "]")
                .orElse("");
    }

    private static Entry entryOf(Method method) {
        Rule rule = requireNonNull(method.getAnnotation(Rule.class));
        List<Capability> needs = Stream.of(method.getDeclaringClass(), method)
                .flatMap(place -> Stream.ofNullable(place.getAnnotation(Needs.class)))
                .flatMap(need -> Stream.of(need.value()))
                .toList();
        return new Entry(rule.number(), rule.title(), rig -> {
            for (Capability needed : needs) {
                if (!rig.device.supports(needed)) {
                    throw new NotChecked(NotChecked.Why.SKIPPED, "the device does not advertise " + needed);
                }
            }
            invoke(method, rig);
        });
    }

    private static void invoke(Method check, Rig rig) {
        try {
            check.invoke(null, rig);
        } catch (ReflectiveOperationException thrown) {
            throw thrown.getCause() instanceof RuntimeException failure
                    ? failure
                    : new IllegalStateException(thrown.getCause());
        }
    }
}
