package io.hotverbs.core.handover;

/**
 * How long a provider may take in a swap.
 *
 * @param step for each of starting its bundle, the rehearsal and Prepare
 * @param cut for the checkpoint and the restore, while traffic waits
 */
public record Deadlines(Deadline step, Deadline cut) {
    public static final Deadlines NONE = new Deadlines(Deadline.NONE, Deadline.NONE);
}
