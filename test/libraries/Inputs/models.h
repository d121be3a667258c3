// Two libraries, whose files, static functions and static variables have the same names.
enum { LEVELS = 8 };

typedef struct Ice Ice;

double *ocean_new(int columns);
void ocean_step(int columns, double *t);
double ocean_sum(int columns, const double *t);

void ice_step(int columns, double *t);
void ice_scale_rows(int columns, double **rows);
Ice *ice_new(int columns);
void ice_advance(Ice *ice);
const double *ice_thickness(const Ice *ice);
