/* Text that would act in some format, if it were let. */
#ifndef TESTS_AWKWARD_H
#define TESTS_AWKWARD_H

#define MARKUP "</script><img src=x><!--]]>&lt;\"'\\N # TODO %s $(id) `id` */?\?/é"
#define AWKWARD MARKUP "\033[2J\xff\r\nok 9\xe2\x80\x8f\\"

/* As a terminal shows it, and as JSON holds it. */
#define AWKWARD_PLAIN MARKUP "\\033[2J\\377\\r\\nok 9\\342\\200\\217\\"
#define AWKWARD_JSON MARKUP "\033[2J\\377\r\nok 9\xe2\x80\x8f\\"

#endif
