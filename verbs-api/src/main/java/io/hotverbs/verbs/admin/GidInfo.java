package io.hotverbs.verbs.admin;

import io.hotverbs.verbs.Gid;

/**
 * A used slot of a real card's table of addresses.
 *
 * @param index the slot
 * @param gid its address
 * @param type Linux's name for its protocol: {@code RoCE v2} or {@code IB/RoCE v1}
 * @param chosen whether it is the device's own address
 */
public record GidInfo(int index, Gid gid, String type, boolean chosen) {}
