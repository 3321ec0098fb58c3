package io.hotverbs.traffic;

/**
 * How a device has left a provider that failed.
 *
 * @param reason why that was put in quarantine
 * @param recoveryUs from the fault until the device had its earlier provider again
 */
public record RollbackResult(String from, String to, String reason, double recoveryUs) {}
