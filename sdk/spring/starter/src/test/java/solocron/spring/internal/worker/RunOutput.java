package solocron.spring.internal.worker;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import solocron.spring.SolocronRun;

/** Gives the lines that some code adds to the current run. */
public final class RunOutput {
    private RunOutput() {}

    public static List<String> of(Runnable code) {
        List<String> lines = new ArrayList<>();
        CurrentRun.set((SolocronRun) Proxy.newProxyInstance(
                SolocronRun.class.getClassLoader(),
                new Class<?>[] {SolocronRun.class},
                (proxy, method, arguments) -> lines.add((String) arguments[0])));
        try {
            code.run();
        } finally {
            CurrentRun.set(null);
        }
        return lines;
    }
}
