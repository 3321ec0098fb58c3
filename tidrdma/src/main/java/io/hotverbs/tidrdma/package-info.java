/**
 * TID RDMA. The side that will receive a large READ or WRITE maps its buffer into the adapter segment by segment, and
 * tells the other side the handles. The adapter then places the data, and software sees one header for each segment.
 *
 * <p>An <i>IB PSN</i> numbers a request, as in ordinary RC. A <i>flow PSN</i> numbers a data packet.
 */
@NullMarked
package io.hotverbs.tidrdma;

import org.jspecify.annotations.NullMarked;
