package io.hotverbs.verbs;

/**
 * A peer's memory, as the peer described it. The peer's device checks every access; nothing is checked here.
 *
 * @param address the address of the first byte
 * @param length the size in bytes
 * @param key the key that grants access, known as the rkey
 */
public record RemoteRegion(long address, long length, int key) {}
