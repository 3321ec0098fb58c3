package io.hotverbs.core.handle;

import io.hotverbs.core.driver.Fence;
import io.hotverbs.core.driver.Limits;
import io.hotverbs.verbs.spi.Driver;
import io.hotverbs.verbs.spi.Rings;

/** What a handle needs to make its object anew in another driver. */
public record Rebuild(Driver driver, Limits limits, Fence fence, Rings rings) {}
