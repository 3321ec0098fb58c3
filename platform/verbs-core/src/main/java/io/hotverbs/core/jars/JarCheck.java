package io.hotverbs.core.jars;

import java.io.IOException;

/** What a jar must pass under one set of trusted certificates, or under none. It never changes. */
public interface JarCheck {
    /** Returns whether only jars with a trusted signature pass, so that it does not matter who could write them. */
    boolean needsSignature();

    /** Throws with the reason if a jar is refused. The caller must install these very bytes. */
    void require(byte[] jar) throws IOException;
}
