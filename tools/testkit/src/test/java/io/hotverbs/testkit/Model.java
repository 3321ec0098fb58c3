package io.hotverbs.testkit;

import io.hotverbs.fabric.CardModel;
import io.hotverbs.fabric.cm.CmFraming;
import io.hotverbs.provider.hfi1.EarlyEdition;
import io.hotverbs.provider.hfi1.LateEdition;
import io.hotverbs.provider.hip08.BaseEdition;
import io.hotverbs.provider.hip08.FullEdition;
import io.hotverbs.provider.sim.SimProvider;
import io.hotverbs.tidrdma.TidRdma;
import io.hotverbs.verbs.spi.Card;
import io.hotverbs.verbs.spi.CardIdentity;
import io.hotverbs.verbs.spi.Provider;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** A card and its provider, without a framework. */
public enum Model {
    SIM,
    HIP08_BASE,
    HIP08,

    /** Each of a card's drivers is of the other edition than the one before it. The card has no shared queues. */
    HIP08_IN_TURN,

    /** The early edition, without tidrdma. */
    HFI1_PLAIN,

    HFI1;

    public CardIdentity identity() {
        return switch (this) {
            case SIM -> new CardIdentity("sim", "0000:0001", "1.0.0", Set.of());
            case HIP08, HIP08_BASE -> hip08("atomic", "cq-record-db", "mw", "qp-record-db", "rereg-mr", "srq");
            case HIP08_IN_TURN -> hip08("atomic", "cq-record-db", "mw", "qp-record-db", "rereg-mr");
            case HFI1, HFI1_PLAIN -> new CardIdentity("hfi1", "8086:24f0", "1.27.0", Set.of("opfn", "tid-rdma"));
        };
    }

    private static CardIdentity hip08(String... flags) {
        return new CardIdentity("hip08", "19e5:a222", "0.264.005", Set.of(flags));
    }

    public CmFraming newCmFraming() {
        return CardModel.valueOf(identity().model().toUpperCase(Locale.ROOT)).newCmFraming();
    }

    public Provider provider() {
        return switch (this) {
            case SIM -> new SimProvider();
            case HIP08_BASE -> new BaseEdition();
            case HIP08 -> new FullEdition();
            case HIP08_IN_TURN -> {
                Map<Card, Integer> drivers = new WeakHashMap<>();
                yield (card, host) -> (drivers.merge(card, 1, Integer::sum) % 2 == 0 ? HIP08_BASE : HIP08)
                        .provider()
                        .attach(card, host);
            }
            case HFI1_PLAIN -> new EarlyEdition();
            case HFI1 -> (card, host) -> new LateEdition().attach(card, host, new TidRdma());
        };
    }
}
