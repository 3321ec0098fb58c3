package io.hotverbs.shell.commands;

import io.hotverbs.traffic.Workloads;
import io.hotverbs.verbs.admin.CardAdmin;
import io.hotverbs.verbs.admin.DeviceAdmin;
import org.osgi.framework.BundleContext;

/** What the commands work with. */
record Services(DeviceAdmin devices, CardAdmin cards, Workloads workloads, BundleContext bundle) {}
