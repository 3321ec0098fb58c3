package io.hotverbs.verbs;

import org.osgi.annotation.versioning.ProviderType;

/** A key to part of a region, which can be granted and taken back without registering anything ({@code ibv_mw}). */
@ProviderType
public interface MemoryWindow extends AutoCloseable {
    /** The kinds of window. */
    enum Type {
        /** Serves every queue pair of its domain. Binding it again moves it, and a bind of length 0 revokes it. */
        TYPE_1,
        /** Serves only the queue pair that bound it. It must be invalidated, by either side, before it is bound again. */
        TYPE_2
    }

    /** Returns the kind of window. */
    Type type();

    /** Returns the range and the key of the bind that was last posted. Before any, it opens nothing. As on hardware, each bind adds one to the low byte of the key, so a key comes round again after 256 binds and a former holder can guess the next. To shut a peer out for good, close the window. */
    RemoteRegion remote();

    /** Revokes the key and frees the window. */
    @Override
    void close();
}
