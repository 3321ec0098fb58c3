/** The functions, structures and constants of libibverbs, on 64-bit Linux. */
@NullMarked
package io.hotverbs.provider.ibverbs.abi;

import org.jspecify.annotations.NullMarked;
