package io.hotverbs.provider.hip08.abi;

/** The adapter's register page. A store takes effect before it returns. */
public interface Registers {

    void store(int offset, long value);
}
