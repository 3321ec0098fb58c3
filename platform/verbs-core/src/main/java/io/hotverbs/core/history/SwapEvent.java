package io.hotverbs.core.history;

import io.hotverbs.verbs.admin.SwapRecord;
import java.util.List;
import jdk.jfr.AnnotationElement;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.EventFactory;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import jdk.jfr.ValueDescriptor;

/**
 * A swap for Flight Recorder. An event class of this bundle's own would be rewritten to call the JDK's internals, which
 * a framework may hide from it, so the JDK makes the class.
 */
final class SwapEvent {

    private static final EventFactory FACTORY = EventFactory.create(
            List.of(
                    new AnnotationElement(Name.class, "io.hotverbs.Swap"),
                    new AnnotationElement(Label.class, "Provider Swap"),
                    new AnnotationElement(Category.class, new String[] {"Hotverbs"}),
                    new AnnotationElement(StackTrace.class, false)),
            List.of(
                    text("device"),
                    text("cause"),
                    text("from"),
                    text("to"),
                    new ValueDescriptor(
                            long.class, "pause", List.of(new AnnotationElement(Timespan.class, Timespan.NANOSECONDS))),
                    text("failure")));

    private SwapEvent() {}

    private static ValueDescriptor text(String name) {
        return new ValueDescriptor(String.class, name);
    }

    static void commit(SwapRecord swap) {
        Event event = FACTORY.newEvent();
        event.set(0, swap.device());
        event.set(1, swap.cause().name());
        event.set(2, swap.from());
        event.set(3, swap.to());
        event.set(4, swap.pause().toNanos());
        event.set(5, swap.failure());
        event.commit();
    }
}
