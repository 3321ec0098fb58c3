package io.hotverbs.conformance.rig;

import io.hotverbs.conformance.SpareCard;

/** A spare card for the length of one check. */
public final class Spare implements AutoCloseable {
    private final SpareCard card;
    private final boolean swaps;
    private boolean plugged = true;

    Spare(SpareCard card, boolean swaps) {
        this.card = card;
        this.swaps = swaps;
    }

    public Rig openRig() {
        return new Rig(card.device(), swaps ? this::swapWhilePlugged : null, null);
    }

    private void swapWhilePlugged() {
        if (plugged) {
            card.swap();
        }
    }

    public String name() {
        return card.device().name();
    }

    public void setLinkUp(boolean up) {
        card.setLinkUp(up);
    }

    public void unplug() {
        if (plugged) {
            plugged = false;
            card.unplug();
        }
    }

    @Override
    public void close() {
        unplug();
    }
}
