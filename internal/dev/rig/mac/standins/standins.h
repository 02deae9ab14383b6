// What the stand-ins for Apple's frameworks share. Their signatures follow Apple's headers.
#import <Foundation/Foundation.h>
#include <objc/message.h>
#include <objc/runtime.h>
#include <pthread.h>
#include <unistd.h>

// The layout of a block, which GCC does not know.
typedef struct Block {
  void *isa;
  int flags, references;
  void (*invoke)();
  struct {
    long reserved, size;
    void (*copy)(struct Block *, struct Block *);
    void (*dispose)(struct Block *);
  } *descriptor;
} Block;

// Calls a block soon, on a thread that Go has never seen. The object is retained until then.
void callLater(Block *block, long first, id object);
Block *copyBlock(Block *block) __asm__("_Block_copy");
void releaseBlock(Block *block) __asm__("_Block_release");
void inBackground(void *(*work)(void *), void *argument);

// The Mac's state is a folder of small files.
NSString *statePath(NSString *name);
NSString *setting(NSString *name);
void setSetting(NSString *name, NSString *value);
BOOL settingIs(NSString *name, NSString *value);
void logCall(NSString *format, ...);

// The bundle that this program runs from, or nil.
NSString *ownBundle(void);

// A Bag keeps its properties in a dictionary.
@interface Bag : NSObject {
  NSMutableDictionary *values;
}
+ (id)bag;
- (id)get:(NSString *)key;
- (id)put:(NSString *)key value:(id)value;
@end

#define BAG(Class) \
  @interface Class : Bag \
  @end \
  @implementation Class
#define GETTER(name) \
  -(id)name { return [self get:@ #name]; }
#define PROPERTY(name, Name) \
  GETTER(name) \
  -(void)set##Name:(id)value { [self put:@ #name value:value]; }
