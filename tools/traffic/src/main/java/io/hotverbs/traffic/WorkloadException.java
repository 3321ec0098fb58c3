package io.hotverbs.traffic;

/** A workload could not run or finish. The message is one line that names the cause. */
public final class WorkloadException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public WorkloadException(String message) {
        super(message);
    }

    public WorkloadException(String message, Throwable cause) {
        super(message, cause);
    }
}
