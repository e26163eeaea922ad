#define INNER "inner text"
