package io.hotverbs.verbs.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumberTableTest {
    @ParameterizedTest
    @ValueSource(ints = {12, 300, 1 << 24})
    void agreesWithAHashMap(int range) {
        var random = new SplittableRandom(range);
        var table = new NumberTable<Integer>();
        var model = new HashMap<Integer, Integer>();
        List<Integer> used = new ArrayList<>();
        for (int step = 0; step < 50_000; step++) {
            used.add(random.nextInt(range));
            int number = used.get(random.nextInt(used.size()));
            assertThat(table.get(number)).isEqualTo(model.get(number));
            if (random.nextBoolean()) {
                table.put(number, step);
                model.put(number, step);
            } else {
                table.remove(number);
                model.remove(number);
            }
        }
        assertThat(table.size()).isEqualTo(model.size());
        model.forEach((number, value) -> assertThat(table.get(number)).isEqualTo(value));
    }
}
