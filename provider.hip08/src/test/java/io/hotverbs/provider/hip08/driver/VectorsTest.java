package io.hotverbs.provider.hip08.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Replays what rdma-core's own hns provider did, and expects the same bytes, doorbells and completions. */
class VectorsTest {

    private static final String PROPERTY = "hip08.vectors";

    /** UD, 64-byte completions and direct WQEs are those of a later chip. */
    private static final String LEFT_OUT = "hip09";

    @Test
    void everyStepGivesTheSameBytesAndCompletions() throws IOException {
        Path file = Path.of(System.getProperty("hotverbs.root"))
                .resolve(System.getProperty(PROPERTY, "../shared/vectors/hip08.jsonl"));
        assumeTrue(
                System.getProperty(PROPERTY) != null
                        || Boolean.getBoolean("hotverbs.shared.required")
                        || Files.exists(file),
                "the reference vectors are not beside this clone; name them with -D" + PROPERTY);
        List<JsonObject> all = Files.readAllLines(file).stream()
                .filter(line -> !line.isBlank())
                .map(line -> JsonParser.parseString(line).getAsJsonObject())
                .toList();
        List<JsonObject> steps = all.stream()
                .filter(step -> !step.get("case").getAsString().equals(LEFT_OUT))
                .toList();

        int matched = 0;
        try {
            VectorCase current = null;
            for (JsonObject step : steps) {
                if (step.get("op").getAsString().equals("open")) {
                    current = new VectorCase(step);
                }
                current.replay(step);
                matched++;
            }
        } finally {
            System.out.printf(
                    "%d of %d steps matched; %d of the case %s were left out%n",
                    matched, steps.size(), all.size() - steps.size(), LEFT_OUT);
        }
        assertThat(matched).isPositive();
    }
}
