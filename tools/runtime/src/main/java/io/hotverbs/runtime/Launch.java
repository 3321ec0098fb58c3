package io.hotverbs.runtime;

/** What the launcher and the bundle agree on. These are compile-time constants, so they cross class loaders. */
public final class Launch {
    /** The property that is {@code true} in the second process of a workload. */
    public static final String PEER = "hotverbs.peer";

    /** The property of the {@code ToIntFunction<List<String>>} service that takes arguments to an exit status. */
    public static final String ENTRY = "hotverbs.entry=arguments";

    /** The property of the {@code BiConsumer<InputStream, PrintStream>} service that serves as a second process. */
    public static final String PEER_ENTRY = "hotverbs.entry=peer";

    /** The framework property that names the folder which holds this runtime's state. */
    public static final String DATA = "hotverbs.data";

    /** The framework property that names the providers folder. */
    public static final String PROVIDERS = "hotverbs.providers";

    /** The framework property that names the repository's index. */
    public static final String REPOSITORY = "hotverbs.repository";

    /** The framework property that names the trusted certificates. */
    public static final String TRUST = "hotverbs.trust";

    /** The framework property that names the file which lists the installation's bundles. */
    public static final String INSTALLATION = "hotverbs.installation";

    /** The framework property that names the folder of configuration files. */
    public static final String CONFIG = "hotverbs.config";

    /** The property of the {@code Callable<Optional<InetSocketAddress>>} service that says where the metrics are served. */
    public static final String METRICS_ENTRY = "component.name=io.hotverbs.metrics.Endpoint";

    /** The framework property that names the address of the metrics. */
    public static final String METRICS = "hotverbs.metrics";

    private Launch() {}
}
