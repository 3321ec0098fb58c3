package io.hotverbs.itest.simulation;

import io.hotverbs.verbs.ProtectionDomain;
import io.hotverbs.verbs.QueuePair;
import java.util.Set;

/** Has a device refuse all posts for a moment. Another thread may park it between any two, which {@link Mischief} cannot. */
final class PostRefusals {
    private static final Set<String> POSTS = Set.of("send", "write", "writeWithImmediate", "receive");
    private static final int LONGEST_NS = 300_000;

    private final Runnable afterwards;
    private final Agenda agenda;
    private final Dice dice;
    private final Coverage coverage;
    private final int percentage;
    private boolean isRefusing;

    PostRefusals(Runnable afterwards, Agenda agenda, Dice dice, Coverage coverage) {
        this.afterwards = afterwards;
        this.agenda = agenda;
        this.dice = dice;
        this.coverage = coverage;
        percentage = dice.oneOf(0, 0, 0, 2, 30);
    }

    ProtectionDomain around(ProtectionDomain domain) {
        return percentage == 0
                ? domain
                : Proxies.wrapping(ProtectionDomain.class, domain, QueuePair.class, this::around);
    }

    private QueuePair around(QueuePair pair) {
        return Proxies.of(
                QueuePair.class,
                (_, method, arguments) -> refuses(method.getName()) ? false : Proxies.forward(pair, method, arguments));
    }

    private boolean refuses(String verb) {
        // It starts at a status, to part that from the WRITE which it announces.
        if (!isRefusing && verb.equals("send") && dice.percent(percentage)) {
            coverage.count(ChannelEvent.POST_REFUSED);
            isRefusing = true;
            agenda.after(dice.between(1, LONGEST_NS), () -> {
                isRefusing = false;
                afterwards.run();
            });
        }
        return isRefusing && POSTS.contains(verb);
    }
}
