package solocron.spring;

/** A trigger or a cancel failed. */
public class SolocronException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        /** An unknown job, or a wrong parameter, time or key. */
        INVALID,
        /** The job is paused or has no node, or its queue is full. */
        REFUSED,
        /** There was no answer. The run may have been queued, so repeat only a trigger that has a key. */
        UNAVAILABLE
    }

    private final Kind kind;

    public SolocronException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
