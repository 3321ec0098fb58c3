package io.hotverbs.provider.hip08.driver;

import io.hotverbs.provider.hip08.abi.Field;

/** A completion names something that does not exist. Nothing that the adapter says can be trusted after that. */
final class CorruptCqeException extends IllegalStateException {

    private static final long serialVersionUID = 1;

    CorruptCqeException(Hip08CompletionQueue queue, int counter, Field field, String complaint) {
        super("CQE " + Integer.toUnsignedString(counter) + " of completion queue " + queue.number + " is corrupt: its "
                + field.name() + " is " + queue.ring.get(queue.ring.at(counter), field) + ", which " + complaint);
    }
}
