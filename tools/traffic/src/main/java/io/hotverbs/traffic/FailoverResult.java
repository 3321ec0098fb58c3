package io.hotverbs.traffic;

/**
 * The demo's last part, in which a stream loses its card.
 *
 * @param from the model that carried its start
 * @param to the model that carried its end
 * @param consumerActivations the most that the streaming component had on either side
 */
public record FailoverResult(
        long bytes,
        String sha256Sent,
        String sha256Received,
        String from,
        String to,
        int consumerActivations,
        double seconds) {
    public boolean passed() {
        return sha256Sent.equals(sha256Received) && consumerActivations == 1 && !from.equals(to);
    }
}
