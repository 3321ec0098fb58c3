package io.hotverbs.depot;

import aQute.bnd.osgi.resource.ResourceUtils;
import io.hotverbs.core.jars.JarCheck;
import io.hotverbs.core.jars.ProviderJar;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.osgi.resource.Resource;

/** One reading of an index and of those that it refers to. They share the limits of a single index. */
final class IndexWalk {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int MOST_INDEXES = 100;
    private static final String CONTENT = "osgi.content";

    private final JarCheck check;
    private final long startNs = System.nanoTime();
    private final Set<URI> visited = new HashSet<>();
    private int bytesLeft = ProviderJar.MOST_MEBIBYTES << 20;

    final List<Listing> jars = new ArrayList<>();
    final List<String> problems = new ArrayList<>();

    IndexWalk(JarCheck check) {
        this.check = check;
    }

    /** Throws if this index, or one that it refers to, cannot be read. */
    void read(URI place, int depth) throws IOException {
        if (!visited.add(place.normalize())) {
            return;
        }
        if (visited.size() > MOST_INDEXES) {
            throw new IOException("there are more than " + MOST_INDEXES + " indexes");
        }
        byte[] bytes = Content.of(place, PATIENCE.minusNanos(System.nanoTime() - startNs), check);
        IndexFile file = IndexFile.parse(bytes, place, bytesLeft);
        bytesLeft -= file.size();
        file.resources().stream()
                .filter(resource -> ResourceUtils.hasType(resource, "osgi.bundle", "osgi.fragment"))
                .forEach(resource -> add(resource, place));
        if (depth > 0) {
            for (IndexFile.Referral referral : file.referrals()) {
                follow(place, referral.place(), Math.min(depth - 1, referral.depth()));
            }
        }
    }

    private void follow(URI from, URI to, int depth) throws IOException {
        try {
            if (Content.isFile(to) && !Content.isFile(from)) {
                throw new IOException("an index on a server may not refer to a local file");
            }
            read(to, depth);
        } catch (BadReferral further) {
            throw further;
        } catch (IOException | RuntimeException failure) {
            throw new BadReferral("its referral " + Content.describe(to) + ": " + Content.explain(failure), failure);
        }
    }

    /** Its message names the index that is at fault, and not each one on the way there. */
    static final class BadReferral extends IOException {
        private static final long serialVersionUID = 1;

        BadReferral(String message, Exception cause) {
            super(message, cause);
        }
    }

    private void add(Resource resource, URI index) {
        if (resource.getCapabilities(CONTENT).stream()
                .limit(1)
                .noneMatch(content -> content.getAttributes().containsKey("url"))) {
            problems.add(Content.describe(index) + ": it gives no url for " + ResourceUtils.getIdentity(resource));
            return;
        }
        var content = ResourceUtils.getContentCapability(resource);
        Object checksum = content.getAttributes().get(CONTENT);
        jars.add(new Listing(
                resource,
                index.resolve(content.url()),
                checksum == null || checksum.toString().isBlank() ? null : checksum.toString()));
    }
}
