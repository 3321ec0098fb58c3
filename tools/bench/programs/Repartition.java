import java.util.Collections;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Has two Spark executors shuffle 400 MB, as often as the second argument says, and prints the MB/s of each time. */
public class Repartition {
    private static final int PARTITIONS = 8;
    private static final int ROWS = 5000;
    private static final int ROW_BYTES = 10_000;

    public static void main(String[] arguments) {
        var configuration = new SparkConf(false);
        configuration.set("spark.executor.extraClassPath", arguments[0]);
        configuration.set("spark.local.dir", arguments[0]);
        configuration.set("spark.ui.enabled", "false");
        configuration.set("spark.log.level", "ERROR");
        // Start when both executors are there, and have them fetch over the network although they share a disk.
        configuration.set("spark.scheduler.minRegisteredResourcesRatio", "1");
        configuration.set("spark.shuffle.readHostLocalDisk", "false");
        configuration.set("spark.io.mode.default", "NIO");
        try (var spark = new JavaSparkContext("local-cluster[2,1,1024]", "repartition", configuration)) {
            for (int times = Integer.parseInt(arguments[1]); times > 0; times--) {
                System.out.println(megabytesPerSecond(spark));
            }
        }
    }

    private static double megabytesPerSecond(JavaSparkContext spark) {
        long startNs = System.nanoTime();
        long total = spark.parallelize(Collections.nCopies(PARTITIONS, ROWS), PARTITIONS)
                .flatMap(rows -> Stream.generate(Repartition::noise).limit(rows).iterator())
                .repartition(PARTITIONS)
                .aggregate(0L, (sum, row) -> sum + row.length, Long::sum);
        if (total != (long) PARTITIONS * ROWS * ROW_BYTES) {
            throw new IllegalStateException("only " + total + " bytes have arrived");
        }
        return total * 1e3 / (System.nanoTime() - startNs);
    }

    private static byte[] noise() {
        var row = new byte[ROW_BYTES];
        new SplittableRandom().nextBytes(row);
        return row;
    }
}
