package io.hotverbs.fabric.link;

import java.util.function.LongSupplier;

/**
 * What happens to the packets that arrive on a link.
 *
 * @param loss the probability that one is dropped
 * @param duplication the probability that one is delivered twice
 * @param reordering the probability that one is held back while later ones pass
 * @param delayNs how long each is held back
 * @param seed what the choices follow from
 */
public record Faults(double loss, double duplication, double reordering, long delayNs, long seed) {
    /** Puts these faults on a port's receive path, unless there are none. */
    public void injectInto(CardPort port, LongSupplier clockNs) {
        if (loss != 0 || duplication != 0 || reordering != 0 || delayNs != 0) {
            port.expectFaults();
            for (int queue = 0; queue < port.queueCount(); queue++) {
                var own = new Faults(loss, duplication, reordering, delayNs, seed + queue);
                port.queue(queue).receiveThrough(source -> new FaultInjector(source, own, clockNs));
            }
        }
    }
}
