package io.hotverbs.itest.simulation;

import io.hotverbs.testkit.Model;
import io.hotverbs.verbs.spi.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.regex.Pattern;

/**
 * Makes a provider throw at a point that nobody has chosen. Its classes and the transport's are loaded anew, with a call to {@link
 * #pass} at the start of every method and after every store to a field or an array. One thread uses it.
 */
public final class Tripwire {
    private static final Pattern WIRED = Pattern.compile(
            "io\\.hotverbs\\.(transport|queues|provider|tidrdma)\\..*|" + Pattern.quote(Model.class.getName()) + ".*");

    private static long passesLeft;
    private static boolean isLive;

    private Tripwire() {}

    public static void pass() {
        if (isLive && --passesLeft == 0) {
            throw new IllegalStateException("the provider has tripped");
        }
    }

    /** With 0, nothing trips. */
    static void tripAfter(long passes) {
        passesLeft = passes;
    }

    /** Runs an action in which providers can trip, or cannot. */
    static void with(boolean live, Runnable action) {
        boolean before = isLive;
        isLive = live;
        try {
            action.run();
        } finally {
            isLive = before;
        }
    }

    static Provider providerOf(Model model) throws ReflectiveOperationException {
        Class<?> wired = new Loader().loadClass(Model.class.getName());
        return (Provider)
                wired.getMethod("provider").invoke(wired.getField(model.name()).get(null));
    }

    private static final class Loader extends ClassLoader {
        Loader() {
            super(Tripwire.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!WIRED.matcher(name).matches()) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? wire(name) : loaded;
        }

        private Class<?> wire(String name) throws ClassNotFoundException {
            try (InputStream in = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes = ClassFile.of()
                        .transformClass(
                                ClassFile.of().parse(in.readAllBytes()),
                                ClassTransform.transformingMethodBodies(
                                        method -> !method.methodName()
                                                .stringValue()
                                                .startsWith("<"),
                                        new Wiring()));
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException failure) {
                throw new ClassNotFoundException(name, failure);
            }
        }
    }

    private static final class Wiring implements CodeTransform {
        @Override
        public void atStart(CodeBuilder code) {
            code.invokestatic(ClassDesc.of(Tripwire.class.getName()), "pass", ConstantDescs.MTD_void);
        }

        @Override
        public void accept(CodeBuilder code, CodeElement element) {
            code.with(element);
            if (element instanceof ArrayStoreInstruction
                    || (element instanceof FieldInstruction field && field.opcode() == Opcode.PUTFIELD)) {
                atStart(code);
            }
        }
    }
}
