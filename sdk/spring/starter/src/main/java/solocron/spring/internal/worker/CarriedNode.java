package solocron.spring.internal.worker;

import java.nio.file.Path;
import java.util.Optional;

/** The node that a companion jar carries. */
final class CarriedNode {
    private CarriedNode() {}

    /** Its program, ready to be started; or nothing, if the application has no such jar for this machine. */
    static Optional<Path> find() {
        return Optional.empty();
    }
}
