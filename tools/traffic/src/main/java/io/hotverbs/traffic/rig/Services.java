package io.hotverbs.traffic.rig;

import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.DeviceAdmin;
import org.osgi.framework.BundleContext;
import org.osgi.service.cm.ConfigurationAdmin;

/** The services that workloads use. */
public record Services(
        BundleContext context, CardAdmin cards, DeviceAdmin devices, ConfigurationAdmin configurations) {}
