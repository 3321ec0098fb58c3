/** A model of the adapter and of its kernel driver: it reads WQEs, runs them through the transport and writes CQEs. */
@NullMarked
package io.hotverbs.provider.hip08.adapter;

import org.jspecify.annotations.NullMarked;
