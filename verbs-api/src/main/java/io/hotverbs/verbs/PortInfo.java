package io.hotverbs.verbs;

/**
 * A port at one moment ({@code ibv_port_attr}).
 *
 * @param active whether the link is up
 * @param link the kind of link, such as {@code local} or {@code shm}
 * @param mtu the largest packet
 * @param gidTableLength how many slots the table of addresses has, used or not
 * @param partitionKeys how many partition keys there are
 */
public record PortInfo(boolean active, String link, Mtu mtu, int gidTableLength, int partitionKeys) {}
