package io.hotverbs.core.progress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Races for jcstress, which {@code StressTest} runs. An outcome that is not listed is a failure. */
public final class GateStress {
    private GateStress() {}

    @JCStressTest
    @State
    @Outcome(
            id = {"1, 2", "2, 1"},
            expect = ACCEPTABLE)
    public static class EachHolderSeesTheLastOnesWrites {
        private final Gate gate = new Gate();
        private int count;

        @Actor
        public void dataPath(II_Result result) {
            gate.lock();
            result.r1 = ++count;
            gate.onWorkDone();
            gate.unlock();
        }

        @Actor
        public void control(II_Result result) {
            gate.lockAtOnce();
            result.r2 = ++count;
            gate.unlock();
        }
    }

    @JCStressTest
    @State
    @Outcome(
            id = {"1, 2", "2, 1"},
            expect = ACCEPTABLE)
    public static class TwoShardsExcludeEachOtherByAnInnerGate {
        private final Gate first = new Gate();
        private final Gate second = new Gate();
        private final Gate inner = new Gate();
        private int count;

        private int countUnder(Gate gate) {
            gate.lock();
            gate.alsoHold(inner);
            gate.alsoHold(inner);
            int seen = ++count;
            gate.unlock();
            return seen;
        }

        @Actor
        public void one(II_Result result) {
            result.r1 = countUnder(first);
        }

        @Actor
        public void other(II_Result result) {
            result.r2 = countUnder(second);
        }
    }
}
