package io.hotverbs.core.jars;

import io.hotverbs.verbs.VerbsException;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.framework.Bundle;
import org.osgi.resource.Capability;
import org.osgi.resource.Requirement;
import org.osgi.resource.Resource;

/** A provider or extension that can be installed. Two are equal if they have the same place and content. */
public interface ProviderJar {
    /** The size of the largest jar or index. */
    int MOST_MEBIBYTES = 64;

    /** How the location of a bundle starts that a swap has installed. */
    String LOCATION = "hotverbs-loaded:";

    /** Returns where it is, for people. */
    String origin();

    /** Returns its identity and its capabilities, as its manifest or an index gives them. */
    Resource resource();

    /** Returns what would meet one of its requirements: installed bundles or, if none does, other jars. */
    List<Capability> findProviders(Requirement requirement);

    /**
     * Installs it after the bundles that it needs, passing each to {@code installed}, and returns its own.
     *
     * @throws VerbsException naming the requirement that cannot be met, or the file that is not as listed
     */
    Bundle install(Consumer<Bundle> installed);
}
