package solocron.spring.internal.worker;

/** Something that the application's author must change before it can start. */
public final class StartupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String problem;
    private final String advice;

    public StartupException(String problem, String advice) {
        super(problem + "\n" + advice);
        this.problem = problem;
        this.advice = advice;
    }

    public static StartupException inJob(String origin, String problem) {
        return new StartupException(
                "Solocron cannot run " + origin + ": " + problem,
                "Correct its declaration, or its properties under solocron.jobs.");
    }

    public String problem() {
        return problem;
    }

    public String advice() {
        return advice;
    }
}
